def add_knn_jobs(plan):
    pass
