"""Each function here turns results into one table."""
