"""Editor widgets for single fields. Each shows a whole value, and emits a whole new one."""
