"""What is worth saying about a period without being asked: its result and causes, anomalies, and the outlook."""
