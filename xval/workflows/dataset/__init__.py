"""The golden dataset: its flat record, and the ways out and in."""
