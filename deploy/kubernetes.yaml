# An example, for a PostgreSQL and a Redis that you already run. docs/operations.md says how to apply it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: anchorwatch-data
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: anchorwatch
spec:
  selector: {app: anchorwatch-web}
  ports:
    - {port: 80, targetPort: 8000}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: anchorwatch-web
spec:
  replicas: 2
  selector:
    matchLabels: {app: anchorwatch-web}
  template:
    metadata:
      labels: {app: anchorwatch-web}
    spec:
      terminationGracePeriodSeconds: 50
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: anchorwatch-data}
      containers:
        - name: web
          image: registry.example.com/anchorwatch:0.1.0
          args: [serve, --bind, "0.0.0.0:8000", --processes, "2"]
          envFrom:
            - secretRef: {name: anchorwatch}
          volumeMounts:
            - {name: data, mountPath: /data}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          resources:
            requests: {cpu: "2", memory: 3Gi}
          ports:
            - containerPort: 8000
          startupProbe:
            httpGet: {path: /livez, port: 8000}
            periodSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /livez, port: 8000}
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /healthz, port: 8000}
            timeoutSeconds: 6
          lifecycle:
            # Until the Service has stopped sending requests here.
            preStop:
              sleep: {seconds: 10}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: anchorwatch-worker
spec:
  replicas: 1
  selector:
    matchLabels: {app: anchorwatch-worker}
  template:
    metadata:
      labels: {app: anchorwatch-worker}
    spec:
      terminationGracePeriodSeconds: 50
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: anchorwatch-data}
      containers:
        - name: worker
          image: registry.example.com/anchorwatch:0.1.0
          args: [worker, --processes, "2"]
          envFrom:
            - secretRef: {name: anchorwatch}
          volumeMounts:
            - {name: data, mountPath: /data}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          resources:
            requests: {cpu: "2", memory: 4Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: anchorwatch-beat
spec:
  replicas: 1
  selector:
    matchLabels: {app: anchorwatch-beat}
  template:
    metadata:
      labels: {app: anchorwatch-beat}
    spec:
      terminationGracePeriodSeconds: 50
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: anchorwatch-data}
      containers:
        - name: beat
          image: registry.example.com/anchorwatch:0.1.0
          args: [beat]
          envFrom:
            - secretRef: {name: anchorwatch}
          volumeMounts:
            - {name: data, mountPath: /data}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          resources:
            requests: {cpu: 50m, memory: 256Mi}
