package collbench.core.backend;

/**
 * Point-to-point transfers, as a schedule needs them. A round is {@code begin}, any number of sends and receives,
 * {@code start}, local work on the memory, and {@code finish}. {@code local} indexes the communicator's members.
 */
public interface Transfers {
    /** Whatever is sent from here on must see the local work issued so far. */
    void begin();

    void send(int local, long address, long bytes, int peer);

    void receive(int local, long address, long bytes, int peer);

    /** The round has no more transfers. */
    void start();

    /** Whatever is issued from here on must see the received data, and may overwrite the sent data. */
    void finish();
}
