package collbench.bench.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against the Open MPI and the UCX that are installed. */
class VariablesTest {
    private static List<String> ucxLines;
    private static List<String> openMpiLines;
    private static OmpiInfo openMpi;
    private static Variables variables;

    @BeforeAll
    static void askTheLibraries() {
        Programs.require("ucx_info");
        ucxLines = new Tool(Path.of("ucx_info")).run(Map.of(), "-vcaf");
        openMpiLines = new Tool(Path.of("ompi_info")).run(Map.of(), "--all", "--parsable");
        openMpi = OmpiInfo.of(openMpiLines).orElseThrow();
        variables = new Variables(
                List.of(openMpi.catalogue(), UcxInfo.catalogue(ucxLines).orElseThrow()));
    }

    private static List<String> check(Map<String, String> environment) {
        List<Fault> findings = new ArrayList<>(variables.check(environment));
        findings.addAll(openMpi.check(environment));
        return findings.stream().map(Fault::text).toList();
    }

    private static List<String> check(String setting) {
        String[] parts = setting.split("=", 2);
        return check(Map.of(parts[0], parts[1]));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CUDA_VISIBLE_DEVICE=0,1               | rename it to CUDA_VISIBLE_DEVICES
            cuda_visible_devices=0                | rename it to CUDA_VISIBLE_DEVICES
            HIP_VISIBEL_DEVICES=0                 | rename it to HIP_VISIBLE_DEVICES
            NCCL_SOCKET_IFNAMES=lo                | rename it to NCCL_SOCKET_IFNAME
            export NCCL_DEBUG=INFO                | write NCCL_DEBUG=VALUE
            NCLL_DEBUG=INFO                       | rename it to NCCL_DEBUG
            UCX_NET_DEVICE=lo                     | rename it to UCX_NET_DEVICES
            UCX_TSL=rc                            | rename it to UCX_TLS
            OMPI_MCA_PML=ucx                      | rename it to OMPI_MCA_pml
            OMPI_MAC_pml=ucx                      | rename it to OMPI_MCA_pml
            OMPI_MCA_btl_tcp_eagre_limit=4096     | rename it to OMPI_MCA_btl_tcp_eager_limit
            UCX_RC_VERBS_SL=2;                    | set UCX_RC_VERBS_SL=2
            `NCCL_DEBUG=INFO\r`                   | 'INFO\\r' is malformed
            NCCL_SOCKET_IFNAME="lo"               | set NCCL_SOCKET_IFNAME=lo
            UCX_RNDV_THRESH=8X                    | memory units
            UCX_RNDV_SCHEME=get                   | get_zcopy
            UCX_TLS=rc sm                         | a list with commas
            UCX_TLS=rc,cuda,infiniband            | transports such as
            NCCL_IB_HCA=^=mlx5_8,^=mlx5_14        | ^ or = only in front
            NCCL_IB_HCA==^mlx5_8                  | ^ or = only in front
            NCCL_IB_HCA==mlx5_0,=mlx5_1           | ^ or = only in front
            NCCL_IB_HCA=^mlx5_0, mlx5_1           | is malformed
            NCCL_IB_HCA=^mlx5_0;mlx5_1            | is malformed
            NCCL_IB_HCA=mlx5_*                    | no wildcards
            NCCL_IB_HCA=mlx5_0:one                | NAME:PORT
            NCCL_IB_HCA=^                         | is malformed
            NCCL_SOCKET_IFNAME=^lo,^docker0       | ^ or = only in front
            NCCL_SOCKET_IFNAME=eth0,^lo           | ^ or = only in front
            NCCL_ALGO=Ring,^Tree                  | ^ only in front
            NCCL_ALGO=Ring;Tree                   | is malformed
            NCCL_ALGO=all_reduce:Tree             | allreduce:
            NCCL_PROTO=allreduce:LL;Simple        | is malformed
            NCCL_CTA_POLICY=FAST                  | EFFICIENCY
            NCCL_NET_GDR_LEVEL=pix                | in capitals
            NCCL_SOCKET_FAMILY=af_inet            | in capitals
            UCX_TLS=RC                            | transports such as
            OMPI_MCA_mpi_yield_when_idle=True     | in lower case
            NCCL_IB_DISABLE=true                  | a whole number
            NCCL_ALGO=Rings                       | Ring, Tree
            CUDA_VISIBLE_DEVICES=0-7              | a number or a UUID
            OMPI_MCA_mpi_yield_when_idle=on       | true or false
            OMPI_MCA_btl_tcp_links=two            | a whole number
            OMPI_MCA_pml=uxc                      | choose from
            OMPI_MCA_btl=^tcp,^self               | a ^ may stand only in front
            OMPI_MCA_coll=^tunde                  | 'tunde'
            OMPI_MCA_coll_tuned_allreduce_algorithm=4 | coll_tuned_use_dynamic_rules=1
            OMPI_MCA_btl_mx_bonding=1             | has no such setting
            UCX_TCP_MAX_BCOPY=8k                  | has no such setting
            """)
    void findsTheMistakeAndSaysHowToMendIt(String setting, String expected) {
        assertThat(check(setting)).singleElement().asString().contains(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "# NCCL_DEBUG=LOUD",
                "CUDA_VERSION=12.4.1",
                "CUDA_HOME=/x",
                "CUDA_ARCH=90",
                "CUDA_VISIBLE_DEVICES=",
                "CUDA_VISIBLE_DEVICES=GPU-8932f937,1",
                "NCCL_VERSION=2.21.5-1",
                "NCCL_DEBUG=info",
                "NCCL_ALGO=allreduce:tree;broadcast:ring",
                "NCCL_PROTO=^LL128",
                "NCCL_NET_GDR_LEVEL=PHB",
                "NCCL_IB_TC=0x60",
                "NCCL_IB_HCA=^=mlx5_8,mlx5_14",
                "NCCL_IB_HCA==mlx5_0:1:0:1,mlx5_1::1,",
                "NCCL_SOCKET_IFNAME=^docker,lo,veth_def_agent,bond0.12",
                "NCCL_ALGO=Ring,Tree;allreduce:^NVLS,NVLSTree;",
                "NCCL_ALGO=MSCCL,RING,TREE",
                "NCCL_PROTO=^LL128;allreduce:LL128",
                "NCCL_CTA_POLICY=efficiency|ZERO",
                "NCCL_CTA_POLICY=2",
                "NCCL_NETDEVS_POLICY=max:1",
                "NCCL_SET_THREAD_NAME=true",
                "NCCL_DEBUG_SUBSYS=INIT,NET,",
                "NCCL_DEBUG_TIMESTAMP_FORMAT=%T ",
                "NCCL_NET=AWS Libfabric",
                "UCX_COMMIT=v1.16.0",
                "UCX_TLS=rc,sm,",
                "UCX_MAX_RNDV_RAILS=inf",
                "UCX_RNDV_THRESH=-1",
                "UCX_IB_PCI_RELAXED_ORDERING=try",
                "OMPI_MCA_btl=^^openib",
                "OMPI_MCA_btl_tcp_eager_limit=64KB",
                "OMPI_MCA_btl_mx_warn_no_device=0",
                "OMPI_MCA_coll_sharp_enable=false",
                "OMPI_MCA_mca_base_env_list=A=1;B;",
                "TORCH_NCCL_BLOCKING_WAIT=1",
                "CCL_DEBUG=1",
                "HIP_PLATFORM=amd",
                "UCC_TLS=ucp",
                "UCX_HOME=/x",
                "UCX_PERFTEST=/x/bin/ucx_perftest",
                "UCX_TLS=^cma",
                "UCX_TLS=\\rc_mlx5,ud:aux,sm",
                "UCX_RNDV_THRESH=8k",
                "UCX_ERROR_SIGNALS=",
                "UCX_IB_GPU_DIRECT_RDMA=1",
                "OMPI_CC=gcc",
                "OMPI_MCA_btl=^openib,smcuda",
                "OMPI_MCA_btl=self,vader",
                "OMPI_MCA_coll_hcoll_enable=0",
                "OMPI_MCA_rmaps_base_oversubscribe=1",
                "OMPI_MCA_pml_base_verbose=15",
                "OMPI_MCA_btl_tcp_eager_limit=64k",
                "OMPI_MCA_mpi_leave_pinned=true",
                "PMIX_MCA_gds=hash"
            })
    void raisesNothingOnWhatIsSound(String setting) {
        assertThat(check(setting)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"NCCL_IB_HCA, 32", "NCCL_SOCKET_IFNAME, 16"})
    void ncclDropsTheDevicesThatDoNotFitItsTable(String name, int most) {
        assertThat(check(name + "=" + "dev0,".repeat(most))).isEmpty();
        assertThat(check(name + "=" + "dev0,".repeat(most + 1)))
                .singleElement()
                .asString()
                .contains("at most " + most);
    }

    @Test
    void withoutUcxInfoNoRealNameIsTakenForASlip() {
        Map<String, String> defaults = new HashMap<>();
        ucxLines.stream()
                .filter(line -> line.matches("UCX_\\w+=.*"))
                .forEach(line -> defaults.put(line.split("=", 2)[0], line.split("=", 2)[1]));

        assertThat(defaults).containsKey("UCX_BCOPY_THRESH");
        assertThat(new Variables(List.of()).check(defaults)).isEmpty();
    }

    @Test
    void openMpiTakesInterfacesToUseOrToLeaveOutButNotBoth() {
        assertThat(check(Map.of("OMPI_MCA_btl_tcp_if_include", "lo", "OMPI_MCA_btl_tcp_if_exclude", "docker0")))
                .singleElement()
                .asString()
                .contains("set only one");
    }

    @Test
    void anMpiThatOnlyStartsTheJobIsToldByItsSettings() {
        assertThat(openMpi.keptToTcp(Map.of("OMPI_MCA_pml", "^ucx", "OMPI_MCA_btl", "tcp,self")))
                .isTrue();
        assertThat(openMpi.keptToTcp(Map.of("OMPI_MCA_pml", "ucx", "OMPI_MCA_btl", "tcp,self")))
                .isFalse();
        assertThat(openMpi.keptToTcp(Map.of("OMPI_MCA_pml", "ob1", "OMPI_MCA_btl", "^openib")))
                .isFalse();
    }

    @Test
    void everyDefaultOfTheLibrariesIsSound() {
        Map<String, String> defaults = new HashMap<>();
        ucxLines.stream()
                .filter(line -> line.matches("UCX_\\w+=.*"))
                .forEach(line -> defaults.put(line.split("=", 2)[0], line.split("=", 2)[1]));
        openMpiLines.stream()
                .map(line -> line.split(":", 7))
                .filter(fields -> fields.length == 7 && fields[3].equals("param") && fields[5].equals("value"))
                // Open MPI 5 prints this word for a parameter that has no default.
                .filter(fields -> !fields[6].equals("unset"))
                .forEach(fields -> defaults.put("OMPI_MCA_" + fields[4], fields[6].replace("\"", "")));

        assertThat(defaults).hasSizeGreaterThan(500);
        assertThat(check(defaults)).isEmpty();
    }

    @Test
    void aSettingOfAComponentIsRightOnlyInAVersionThatHasIt() {
        Map<String, String> setting = Map.of("OMPI_MCA_btl_openib_if_include", "mlx5_0");
        List<String> version5 = List.of("ompi:version:full:5.0.5", "mca:btl:tcp:param:btl_tcp_if_include:type:string");
        List<String> version3 =
                List.of("ompi:version:full:3.1.5", "mca:btl:openib:param:btl_openib_if_include:type:string");

        assertThat(new Variables(List.of(OmpiInfo.of(version5).orElseThrow().catalogue())).check(setting))
                .singleElement()
                .satisfies(finding -> assertThat(finding.problem()).contains("does nothing: Open MPI 5.0.5"));
        assertThat(new Variables(List.of(OmpiInfo.of(version3).orElseThrow().catalogue())).check(setting))
                .isEmpty();
    }

    @Test
    void aSecretIsNeverShown() {
        assertThat(check(Map.of("NCCL_AUTH_TOKEN", "hunter2;", "nccl_debug", "hunter2"))
                        .toString())
                .doesNotContain("hunter2");
    }
}
