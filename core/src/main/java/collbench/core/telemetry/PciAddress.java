package collbench.core.telemetry;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

record PciAddress(long domain, int bus, int device, int function) {
    private static final Pattern FORM =
            Pattern.compile("(\\p{XDigit}{1,8}):(\\p{XDigit}{2}):(\\p{XDigit}{2})(?:\\.([0-7]))?");

    /** Empty for what is no GPU's address, such as host memory's zeros. */
    static Optional<PciAddress> parse(String busId) {
        Matcher parts = FORM.matcher(busId);
        if (!parts.matches() || busId.matches("[0:.]*")) {
            return Optional.empty();
        }
        return Optional.of(new PciAddress(
                Long.parseLong(parts.group(1), 16),
                Integer.parseInt(parts.group(2), 16),
                Integer.parseInt(parts.group(3), 16),
                parts.group(4) == null ? 0 : Integer.parseInt(parts.group(4))));
    }

    /** As NVML takes it. */
    String text() {
        return "%08x:%02x:%02x.%x".formatted(domain, bus, device, function);
    }

    /** As {@code amdsmi_bdf_t}. */
    long packed() {
        return domain << 16 | (long) bus << 8 | (long) device << 3 | function;
    }
}
