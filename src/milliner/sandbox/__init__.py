"""Runs a script on snapshots of its inputs, and judges whether what it returns may be cited."""
