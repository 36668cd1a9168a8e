"""All that can happen in a scene, and what each leads to under every value of the facts that it reads."""
