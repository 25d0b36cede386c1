"""What an archive makes its own: its name, logo, colour and help pages."""
