def knn_section(config):
    raise NotImplementedError
