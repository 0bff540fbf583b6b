// Each rank passes its number to the right:  bin/verbena run -n 4 examples/Ring.java
import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.Span;

void main() {
  Mpi.run(this::passRight);
}

void passRight(Communicator world) {
  int right = (world.rank() + 1) % world.size();
  int left = (world.rank() + world.size() - 1) % world.size();
  int[] token = {world.rank()};
  world.sendReceiveReplace(Span.of(token), right, 0, left, 0);
  IO.println("rank " + world.rank() + " heard from rank " + token[0]);
}
