"""The search over small edits that both repair and rivals draw on."""
