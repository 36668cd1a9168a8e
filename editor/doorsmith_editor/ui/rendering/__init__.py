"""Drawing that several views share: the art cache, pictures of scenes, outlines and text."""
