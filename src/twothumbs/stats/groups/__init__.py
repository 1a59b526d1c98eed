"""Inference on items that come in groups, whose errors may be shared."""
