"""State that the views share: the open project, the selection and the preferences."""
