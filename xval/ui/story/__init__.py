"""What the Check page puts around the desk: the header, the draft or the list, and the dialogs that add to it."""
