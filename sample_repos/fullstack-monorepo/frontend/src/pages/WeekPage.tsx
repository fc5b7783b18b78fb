import { Card } from "@/components/Card";
import { useRecipes } from "@/hooks/useRecipes";

export function WeekPage() {
  return <Card title="This week">{useRecipes().slice(0, 7).join(", ")}</Card>;
}
