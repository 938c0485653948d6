package collbench.bench;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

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
                        "collbench.bench.output..",
                        "collbench.bench.input..",
                        "collbench.bench.analysis..",
                        "collbench.bench.report..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("collbench.core.backend..")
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
