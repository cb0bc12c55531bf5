"""The two terminal front ends of Lexiscope: the app and the commands."""
