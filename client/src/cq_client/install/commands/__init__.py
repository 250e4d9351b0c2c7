"""The commands `install`, `uninstall`, `doctor` and `prompt`."""
