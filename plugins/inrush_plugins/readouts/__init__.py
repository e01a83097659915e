"""The bundled readouts."""
