def momentum(w, dw, config):
    step = config.get("velocity", 0) * config["momentum"]
    config.update(velocity=step - dw * config["learning_rate"])
    w += config["velocity"]
    return w


def lu(A):
    n = A.shape[0]
    for i in range(n):
        for j in range(n):
            A[i, j] -= sum(A[i, k] * A[k, j] for k in range(min(i, j)))
            if j < i:
                A[i, j] /= A[j, j]
    return A
