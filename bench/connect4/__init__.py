"""Making Connect 4's opening table, and checking that play with it is perfect."""
