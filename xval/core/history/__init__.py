"""What people did, and the states that follow from it. `settlement.settle` derives a claim's state."""
