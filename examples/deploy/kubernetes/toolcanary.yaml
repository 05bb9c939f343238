# A control worker, and GPU pods that each hold vLLM and a worker. First make the secret and the config:
#   kubectl create secret generic toolcanary --from-env-file=env    (see ../systemd/env)
#   kubectl create configmap toolcanary --from-file=toolcanary.yaml --from-file=tools.json --from-file=cases.yaml
# Only validated against the Kubernetes schemas, with kubernetes-validate. It has not been run.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: toolcanary-control
spec:
  replicas: 1
  selector:
    matchLabels: {app: toolcanary-control}
  template:
    metadata:
      labels: {app: toolcanary-control}
    spec:
      terminationGracePeriodSeconds: 40
      containers:
        - name: control
          image: toolcanary # from the Dockerfile beside this file
          command: [toolcanary, worker, --control]
          envFrom:
            - secretRef: {name: toolcanary}
          resources:
            requests: {cpu: "2", memory: 4Gi}
          volumeMounts:
            - {name: config, mountPath: /etc/toolcanary}
            - {name: cache, mountPath: /cache}
      volumes:
        - name: config
          configMap: {name: toolcanary}
        - name: cache
          emptyDir: {}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: toolcanary-qwen
spec:
  replicas: 4
  selector:
    matchLabels: {app: toolcanary-qwen}
  template:
    metadata:
      labels: {app: toolcanary-qwen}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      terminationGracePeriodSeconds: 60
      # As a sidecar, vLLM is ready before the worker starts, and stops after it.
      initContainers:
        - name: vllm
          restartPolicy: Always
          image: vllm/vllm-openai
          command: [vllm, serve, Qwen/Qwen3-8B, --enable-auto-tool-choice, --tool-call-parser, hermes]
          resources:
            limits: {nvidia.com/gpu: "1"}
          startupProbe:
            httpGet: {path: /health, port: 8000}
            periodSeconds: 10
            failureThreshold: 120
          volumeMounts:
            - {name: shared-memory, mountPath: /dev/shm}
      containers:
        - name: worker
          image: toolcanary
          command: [toolcanary-worker, --models, qwen, --url, "http://127.0.0.1:8000/v1", --metrics, ":9464"]
          envFrom:
            - secretRef: {name: toolcanary}
          ports:
            - {name: metrics, containerPort: 9464}
          resources:
            requests: {cpu: 500m, memory: 512Mi}
          volumeMounts:
            - {name: cache, mountPath: /cache}
      volumes:
        - name: cache
          emptyDir: {}
        - name: shared-memory
          emptyDir: {medium: Memory}
