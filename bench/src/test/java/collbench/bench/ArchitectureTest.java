package collbench.bench;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import collbench.core.collective.Workload;
import collbench.core.schedule.ScheduleBuilder;
import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keeps the dependencies between the modules, and between the packages of this one, pointing one way. */
class ArchitectureTest {
    private static final String CORE = "collbench.core..";
    private static final String BENCH = "collbench.bench..";
    private static final String LAUNCHER = "collbench.launcher..";
    private static final JavaClasses CLASSES = importProject();

    @Test
    void coreSeesNoOtherModule() {
        noClasses()
                .that()
                .resideInAPackage(CORE)
                .should()
                .dependOnClassesThat(oursOutside(CORE))
                .check(CLASSES);
    }

    /** Whatever is not one of the three known parts is a backend, so a new one needs no line here. */
    @Test
    void aBackendSeesCoreAlone() {
        CLASSES.stream()
                .filter(oursOutside(CORE, BENCH, LAUNCHER))
                .map(type -> type.getPackageName().replaceFirst("^(collbench\\.\\w+).*", "$1.."))
                .distinct()
                .forEach(backend -> noClasses()
                        .that()
                        .resideInAPackage(backend)
                        .should()
                        .dependOnClassesThat(oursOutside(CORE, backend))
                        .check(CLASSES));
    }

    @Test
    void benchFindsBackendsOnlyAtRunTime() {
        noClasses()
                .that()
                .resideInAnyPackage(BENCH, LAUNCHER)
                .should()
                .dependOnClassesThat(
                        oursOutside(CORE, BENCH, LAUNCHER).or(resideInAPackage("collbench.core.threads..")))
                .check(CLASSES);
    }

    @Test
    void whatReadsOrWritesResultsKnowsNoBackend() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "collbench.core.result..",
                        "collbench.bench.results..",
                        "collbench.bench.analysis..",
                        "collbench.bench.report..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("collbench.core.backend..")
                .check(CLASSES);
    }

    /** A released constructor of {@code ScheduleBuilder} takes a {@code Workload}, so that one edge has to stay. */
    @Test
    void noPackagesFormACycle() {
        slices().matching("collbench.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(ScheduleBuilder.class, Workload.class)
                .check(CLASSES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            engine     | node text
            experiment | engine doctor node analysis results text
            doctor     | engine node text
            report     | analysis results text
            analysis   | results text
            results    | text
            node       | text
            text       | text
            """)
    void aLayerSeesOnlyThoseBeneathIt(String layer, String beneath) {
        String[] allowed = Stream.concat(
                        Stream.of(CORE),
                        Stream.of((layer + " " + beneath).split(" ")).map(name -> "collbench.bench." + name + ".."))
                .toArray(String[]::new);

        noClasses()
                .that()
                .resideInAPackage("collbench.bench." + layer + "..")
                .should()
                .dependOnClassesThat(oursOutside(allowed))
                .check(CLASSES);
    }

    /** The launcher runs before there is a command, and {@code SingleProcess.abort} is that job's {@code MPI_Abort}. */
    @Test
    void onlyTheCommandLinePrintsOrEndsTheProcess() {
        Set<String> forbidden = Set.of("System.out", "System.err", "System.exit", "Runtime.exit", "Runtime.halt");

        noClasses()
                .that()
                .resideOutsideOfPackages("collbench.bench.cli..", LAUNCHER)
                .and()
                .doNotHaveSimpleName("SingleProcess")
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "prints or ends the process",
                        access -> access.getName().equals("printStackTrace")
                                || forbidden.contains(
                                        access.getTargetOwner().getSimpleName() + "." + access.getName())))
                .check(CLASSES);
    }

    private static DescribedPredicate<JavaClass> oursOutside(String... packages) {
        return resideInAPackage("collbench..").and(not(resideInAnyPackage(packages)));
    }

    private static JavaClasses importProject() {
        // The rules need only the names of the JDK's and the libraries' classes, and reading them takes seconds.
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        return new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("collbench");
    }
}
