"""From a baseline of known waters to a verdict on each new sample. See docs/verdict.md."""
