# Submits the MPIJob in the ConfigMap collbench-nightly every night, and fails if that does. See docs/containers.md.
apiVersion: batch/v1
kind: CronJob
metadata:
  # Under the MPIJob's name, it would count the launcher's Job as its own, and delete a failed night's Job at once.
  name: collbench-nightly-submit
spec:
  schedule: "30 2 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        spec:
          serviceAccountName: collbench-nightly
          restartPolicy: Never
          securityContext: {runAsNonRoot: true, runAsUser: 1000}
          # kubectl's image has no shell, so each step is a container.
          initContainers:
            - name: delete-last-night
              image: &kubectl registry.k8s.io/kubectl:v1.34.3
              args: [delete, mpijob/collbench-nightly, --ignore-not-found, --cascade=foreground]
            - name: submit
              image: *kubectl
              args: [create, --filename, /job]
              volumeMounts:
                - {name: job, mountPath: /job}
            # Longer than the MPIJob's own limit, which starts only when its workers have their GPUs.
            - name: wait
              image: *kubectl
              args: [wait, mpijob/collbench-nightly, "--for=jsonpath={.status.completionTime}", --timeout=6h]
          containers:
            - name: verdict
              image: *kubectl
              args: [wait, mpijob/collbench-nightly, --for=condition=Succeeded, --timeout=10s]
          volumes:
            - {name: job, configMap: {name: collbench-nightly}}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: collbench-nightly
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: collbench-nightly
rules:
  - apiGroups: [kubeflow.org]
    resources: [mpijobs]
    verbs: [create]
  - apiGroups: [kubeflow.org]
    resources: [mpijobs]
    resourceNames: [collbench-nightly]
    verbs: [get, list, watch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: collbench-nightly
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: collbench-nightly}
subjects:
  - {kind: ServiceAccount, name: collbench-nightly}
