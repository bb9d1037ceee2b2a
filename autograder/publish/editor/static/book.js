// The book's outline, which the build writes to course.json.

const root = new URL("..", import.meta.url);

export const address = (path) => new URL(path, root).href;

export async function fetched(path) {
  const response = await fetch(address(path), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${path} could not be fetched (${response.status})`);
  return response;
}

export const outline = async () => (await fetched("editor/course.json")).json();
