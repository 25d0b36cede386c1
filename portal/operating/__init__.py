"""What an operator needs of a running portal: rate limits, metrics and logs."""
