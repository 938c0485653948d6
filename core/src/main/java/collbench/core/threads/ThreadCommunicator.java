package collbench.core.threads;

import collbench.core.backend.Communicator;
import collbench.core.backend.Member;
import collbench.core.backend.Operation;
import collbench.core.backend.ScheduledOperation;
import collbench.core.backend.Transfers;
import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import collbench.core.result.Network;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One thread's ranks. Having no library, it runs each collective in its plain point-to-point form. */
final class ThreadCommunicator implements Communicator, Transfers {
    private final Member[] members;
    private final Mailbox[][] mailboxes;
    /** The round's receives, as member, address, bytes and peer. They wait until every send is on offer. */
    private long[] receives = new long[0];

    private int receiveWords;

    ThreadCommunicator(List<Member> members, Mailbox[][] mailboxes) {
        this.members = members.toArray(Member[]::new);
        this.mailboxes = mailboxes;
    }

    @Override
    public int size() {
        return mailboxes.length;
    }

    @Override
    public List<Member> members() {
        return List.of(members);
    }

    @Override
    public String transport() {
        return "memcpy";
    }

    @Override
    public Network network() {
        return Network.SHARED_MEMORY;
    }

    @Override
    public Map<String, String> libraries() {
        return Map.of();
    }

    @Override
    public Optional<String> refusal(Workload work) {
        return Optional.empty();
    }

    @Override
    public Operation prepare(List<Call> calls) {
        return new ScheduledOperation(this, calls, calls.getFirst().work().collective()::pointToPoint);
    }

    @Override
    public Transfers transfers() {
        return this;
    }

    @Override
    public void await() {
        for (Member member : members) {
            member.memory().synchronize();
        }
    }

    @Override
    public void begin() {
        await();
        receiveWords = 0;
    }

    @Override
    public void send(int local, long address, long bytes, int peer) {
        mailboxes[members[local].rank()][peer].offer(address);
    }

    @Override
    public void receive(int local, long address, long bytes, int peer) {
        if (receiveWords == receives.length) {
            // Only the first, untimed, run of a schedule gets here.
            receives = Arrays.copyOf(receives, 2 * receiveWords + 4);
        }
        receives[receiveWords++] = local;
        receives[receiveWords++] = address;
        receives[receiveWords++] = bytes;
        receives[receiveWords++] = peer;
    }

    @Override
    public void start() {}

    @Override
    public void finish() {
        for (int i = 0; i < receiveWords; i += 4) {
            Member receiver = members[(int) receives[i]];
            mailboxes[(int) receives[i + 3]][receiver.rank()].take(receiver.memory(), receives[i + 1], receives[i + 2]);
        }
        for (Member sender : members) {
            for (Mailbox outgoing : mailboxes[sender.rank()]) {
                outgoing.awaitEmpty();
            }
        }
    }
}
