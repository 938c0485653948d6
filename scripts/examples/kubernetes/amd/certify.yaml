# Certifies the nodes that the workers land on. The job succeeds only on a pass. See docs/containers.md.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: collbench-certify
spec:
  slotsPerWorker: 8
  sshAuthMountPath: /home/collbench/.ssh
  launcherCreationPolicy: WaitForWorkersReady
  runPolicy:
    # A second try would hide the first one's failure.
    backoffLimit: 0
    activeDeadlineSeconds: 1800
    cleanPodPolicy: Running
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      restartPolicy: Never
      template:
        spec:
          securityContext: {runAsNonRoot: true, fsGroup: 1000}
          containers:
            - name: launcher
              image: registry.example.org/collbench:rocm
              # The operator sets these under Open MPI 4's names. Without them, all ranks may start on the launcher.
              env:
                - {name: PRTE_MCA_prte_default_hostfile, value: /etc/mpi/hostfile}
                - {name: PRTE_MCA_prte_keep_fqdn_hostnames, value: "1"}
                # Otherwise each rank gets one core of the first socket, and shares it with the library's own thread.
                - {name: PRTE_MCA_hwloc_default_binding_policy, value: none}
              # The link rate is that of all of a node's ports, here eight of 400G.
              command: [mpirun, collbench, certify, --network, rdma, --link-rate, 3200G, --backend, rccl,
                        --output, /data/certify.html, --output, /data/certify.json]
    Worker:
      replicas: 2
      template:
        spec:
          securityContext:
            runAsNonRoot: true
            fsGroup: 1000
            # If only a group may open /dev/kfd on your nodes, give its id there.
            # supplementalGroups: [109]
          containers:
            - name: worker
              image: registry.example.org/collbench:rocm
              # Results name pods, so each notes its node.
              command: [sh, -c, 'mkdir -p /data/nodes; date -u "+%FT%TZ $NODE" >>/data/nodes/$(uname -n); exec collbench-sshd']
              env:
                - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
              readinessProbe: {tcpSocket: {port: 2222}}
              resources:
                limits:
                  amd.com/gpu: 8
                  # Add your cluster's RDMA resource here.
              volumeMounts:
                - {name: data, mountPath: /data}
                - {name: shm, mountPath: /dev/shm}
          volumes:
            - {name: data, persistentVolumeClaim: {claimName: collbench}}
            # A container's own 64 MiB are too few for RCCL.
            - {name: shm, emptyDir: {medium: Memory}}
