package collbench.core.backend;

/**
 * The processor that a memory belongs to.
 *
 * @param index among the devices that this process can see
 * @param busId such as {@code 0000:1b:00}; equal for the ranks of a host that share the device
 */
public record Device(int index, String busId, String name) {}
