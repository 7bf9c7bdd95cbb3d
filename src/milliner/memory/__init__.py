"""What is remembered between runs: threads, personas, takeaways and lessons. None of it holds a figure."""
