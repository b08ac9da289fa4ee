// Runs the library's own readers and level builder off the page's thread.
//
// They are synchronous C++, while downloads, image decoding and loading a codec are not. So the host starts whatever a
// task lacks, the task's result is dropped, and it runs again once all of that has arrived. A model takes 2 to 5 runs.
/** @import { Order, Report } from './messages.d.ts' */
import { Host } from './host.js';
import createTasks from './tasks.js';

/** @type {(report: Report, transfer?: Transferable[]) => void} */
const send = (report, transfer = []) => postMessage(report, { transfer });
const ready = createTasks();

onmessage = async (/** @type {MessageEvent<Order>} */ { data: order }) => {
  try {
    const tasks = await ready;
    const host = new Host(order, (done) => send({ done }));
    tasks.host = host;
    do {
      tasks.inbox = order.parts.toReversed();
      tasks[`_${order.task}`]();
    } while (await host.catchUp());
    send({ reply: host.replied }, host.replied.map((part) => part.buffer));
    tasks.host = tasks.inbox = undefined;
  } catch (error) {
    send({ error: error instanceof Error ? error.message : 'the worker ran out of memory' });
  }
};
