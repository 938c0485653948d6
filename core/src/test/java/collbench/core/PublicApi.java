package collbench.core;

import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a type offers to code outside its package, as lines of text. A line that starts with "must" is a demand on that
 * code, such as a method to implement. A compatible change loses no offer and adds no demand.
 */
final class PublicApi {
    private static final String DEMAND = "must ";

    private PublicApi() {}

    /** Prints the listing of the given jar, which must be on the class path too. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        try (JarFile jar = new JarFile(arguments[0])) {
            for (String file : jar.stream().map(JarEntry::getName).sorted().toList()) {
                if (file.endsWith(".class")) {
                    Class<?> type = load(file.replaceFirst("\\.class$", "").replace('/', '.'));
                    if (isVisible(type)) {
                        System.out.println(type.getName());
                        of(type).forEach(line -> System.out.println("  " + line));
                    }
                }
            }
        }
    }

    /** Without initialising it, which could load a native library. */
    static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, PublicApi.class.getClassLoader());
    }

    /** How {@code type} would break code that was written against the {@code released} lines. */
    static List<String> breaches(Set<String> released, Class<?> type) {
        Set<String> current = of(type);
        return Stream.concat(
                        released.stream()
                                .filter(line -> !line.startsWith(DEMAND) && !current.contains(line))
                                .map(line -> "lost: " + line),
                        current.stream()
                                .filter(line -> line.startsWith(DEMAND) && !released.contains(line))
                                .map(line -> "new: " + line))
                .toList();
    }

    /** Inherited members count, so one may move to a supertype. */
    static Set<String> of(Class<?> type) {
        Set<String> lines = new TreeSet<>();
        if (isVisible(type)) {
            lines.add(type.isInterface() ? "public interface" : "public class");
        }
        boolean extensible = !Modifier.isFinal(type.getModifiers()) && !type.isSealed();
        if (extensible) {
            lines.add("extensible");
        }
        if (!type.isInterface() && !type.isEnum() && !Modifier.isAbstract(type.getModifiers())) {
            lines.add("concrete");
        }
        visible(type.getDeclaredConstructors()).forEach(it -> lines.add(access(it) + "new" + parameters(it)));
        for (Class<?> ancestor : ancestry(type)) {
            if (ancestor != type && ancestor != Object.class && isVisible(ancestor)) {
                lines.add("is " + name(ancestor));
            }
            if (ancestor.getName().startsWith("collbench.")) {
                addMembers(ancestor, extensible, lines);
            }
        }
        Arrays.stream(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .forEach(method -> lines.add(DEMAND + "implement " + method.getName() + parameters(method)));
        return lines;
    }

    private static void addMembers(Class<?> owner, boolean extensible, Set<String> lines) {
        visible(owner.getDeclaredFields()).forEach(field -> {
            lines.add(access(field) + name(field.getGenericType()) + " " + field.getName());
            if (!Modifier.isFinal(field.getModifiers())) {
                lines.add("assignable " + field.getName());
            }
        });
        visible(owner.getDeclaredMethods())
                .filter(method -> !method.getName().matches("equals|hashCode|toString"))
                .forEach(method -> {
                    String signature = method.getName() + parameters(method);
                    int modifiers = method.getModifiers();
                    lines.add(access(method) + name(method.getGenericReturnType()) + " " + signature);
                    if (extensible && !Modifier.isFinal(modifiers) && !Modifier.isStatic(modifiers)) {
                        lines.add("overridable " + signature);
                    }
                    if (Modifier.isProtected(modifiers) && Modifier.isAbstract(modifiers)) {
                        lines.add(DEMAND + "implement " + signature);
                    }
                });
    }

    private static List<Class<?>> ancestry(Class<?> type) {
        List<Class<?>> all = new ArrayList<>(List.of(type));
        Stream.concat(Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
                .forEach(parent -> all.addAll(ancestry(parent)));
        return all;
    }

    private static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static <T extends Member> Stream<T> visible(T[] members) {
        return Arrays.stream(members).filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic());
    }

    private static String access(Member member) {
        return Modifier.toString(member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC))
                + " ";
    }

    private static String parameters(Executable code) {
        return Arrays.stream(code.getGenericParameterTypes())
                .map(PublicApi::name)
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private static String name(Type type) {
        return type.getTypeName().replaceAll("\\b(java\\.lang|java\\.util|collbench\\.core)\\.", "");
    }
}
