# An hour's access to the volume, to fetch results or to run report and accept. See docs/containers.md.
apiVersion: v1
kind: Pod
metadata:
  name: collbench-shell
spec:
  restartPolicy: Never
  # sleep, as a container's first process, ignores SIGTERM.
  terminationGracePeriodSeconds: 1
  securityContext: {runAsNonRoot: true, fsGroup: 1000}
  containers:
    - name: shell
      image: registry.example.org/collbench:cuda
      command: [sleep, "3600"]
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: collbench}}
