"""Drop-in classes for other libraries. Each submodule imports its library; this does not."""
