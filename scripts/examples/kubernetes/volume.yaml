# Holds the results and the nightly history. Rank 0 writes on a worker and the launcher judges, so all nodes mount it.
# User or group 1000 must be able to write it. The pods' fsGroup arranges that only with some storage drivers.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: collbench
spec:
  accessModes: [ReadWriteMany]
  # Add storageClassName here, unless the default class can be shared.
  resources:
    requests:
      storage: 10Gi
