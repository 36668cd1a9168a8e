"""The arrangements of the blocks of one scene, seen from above or on a grid."""
