"""The rules of Ask: how answers are scored and compared, and how far the result can be trusted."""
