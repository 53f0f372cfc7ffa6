import type { Json } from "../json.ts";
import type { Exchange } from "../proxy.ts";

export const isDynamoDb = (sent: Exchange): boolean => String(sent.headers["x-amz-target"]).startsWith("DynamoDB");

/** DynamoDB counts each attribute's name and value. Counting a number's digits errs on the high side. */
const size = (item: Json = {}): number =>
  Object.entries<Json>(item).reduce(
    (sum, [name, value]) => sum + name.length + Buffer.byteLength(value.S ?? value.N),
    0,
  );

/** What DynamoDB bills for a write: a unit for each KB of the whole item, before or after, whichever is larger. */
function writeUnits({ headers, body, reply = "{}" }: Exchange): number {
  const action = String(headers["x-amz-target"]).split(".")[1];
  // A delete does not return its item, so it is counted at the least that it can cost.
  if (action !== "UpdateItem") return action === "DeleteItem" ? 1 : 0;
  const { Key, ExpressionAttributeValues } = JSON.parse(body);
  const { Attributes, Item } = JSON.parse(reply);
  const set = Object.entries(ExpressionAttributeValues).flatMap(([name, value]) =>
    name === ":expected" ? [] : [[name.slice(1), value]],
  );
  const before = Attributes ?? Item;
  return Math.ceil(Math.max(size(before), size({ ...before, ...Key, ...Object.fromEntries(set) })) / 1024);
}

/** The DynamoDB requests among these, and their write units. The index is left out: only opening and ending write to it. */
export function dynamoUsage(exchanges: Exchange[]): { requests: number; writeUnits: number } {
  const requests = exchanges.filter(isDynamoDb);
  return { requests: requests.length, writeUnits: requests.reduce((sum, sent) => sum + writeUnits(sent), 0) };
}
