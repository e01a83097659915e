"""What `bp` and `elman` share: one network, its trainers, and many copies trained in step."""
