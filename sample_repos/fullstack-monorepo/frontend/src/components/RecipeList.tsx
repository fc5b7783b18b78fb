export function RecipeList({ titles }: { titles: string[] }) {
  return <ul>{titles.map((title) => <li key={title}>{title}</li>)}</ul>;
}
