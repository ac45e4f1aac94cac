"""What Word, PowerPoint and Excel files have in common: their package, drawings, charts and equations."""
