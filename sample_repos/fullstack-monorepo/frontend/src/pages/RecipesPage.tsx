import { Card } from "@/components/Card";
import { RecipeList } from "@/components/RecipeList";
import { useRecipes } from "@/hooks/useRecipes";

export function RecipesPage() {
  return (
    <Card title="Recipes">
      <RecipeList titles={useRecipes()} />
    </Card>
  );
}
