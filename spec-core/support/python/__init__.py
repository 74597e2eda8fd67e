"""The code that emitted pytest files carry. Each gets just the parts that it uses."""
