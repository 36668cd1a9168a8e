"""Three-way merging of project files, and the git merge driver. Anything ambiguous is a conflict."""
