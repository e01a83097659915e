"""The bundled preprocessors."""
