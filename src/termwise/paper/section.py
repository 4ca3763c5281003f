def paper_section(config):
    raise NotImplementedError
