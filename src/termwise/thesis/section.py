def thesis_section():
    raise NotImplementedError
